package dedup

import (
	"os"
	"strconv"
	"testing"
	"time"
)

func TestPointersDoNotPutOffTheLapse(t *testing.T) {
	m := In(t.TempDir(), 30*time.Minute)
	s := Sighting{Reader: Reader{Conversation: "../any name"}, Display: "text", Time: time.Now()}
	m.Remember(s, true)
	for _, want := range []bool{true, false} {
		s.Time = s.Time.Add(20 * time.Minute)
		if _, found := m.Recall(s); found != want {
			t.Errorf("found is %v", found)
		}
		m.Remember(s, false)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	m := In(t.TempDir(), time.Hour)
	for i := range 2 * maxConversations {
		m.Remember(Sighting{Reader: Reader{Conversation: strconv.Itoa(i)}, Time: time.Now()}, true)
	}
	for i := range 2000 {
		m.Remember(Sighting{Reader: Reader{Conversation: "long"}, Display: strconv.Itoa(i), Time: time.Now()}, true)
	}
	files, _ := os.ReadDir(m.dir)
	if info, err := os.Stat(m.path("long")); err != nil || info.Size() > maxFileBytes || len(files) > maxConversations {
		t.Errorf("%d files; the long one: %v, %v", len(files), info, err)
	}
	m.Remember(Sighting{Reader: Reader{Conversation: "later"}, Time: time.Now().Add(2 * time.Hour)}, true)
	if files, _ := os.ReadDir(m.dir); len(files) != 1 {
		t.Errorf("%d files are left after all but one have lapsed", len(files))
	}
}
