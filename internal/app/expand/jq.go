package expand

import (
	"context"

	"github.com/pleat/pleat/query"
)

func (e *expansion) jq(ctx context.Context) error {
	page, err := e.output.JQ(ctx, e.JQ, query.JQOptions{Within: e.spans, FromByte: e.fromByte, ToByte: e.toByte, Budget: e.pageBudget()})
	if err != nil {
		return err
	}
	e.show(page)
	if e.reply.Found = page.Text != ""; page.RestByte > 0 {
		next := e.Request
		next.Bytes = e.restBytes(page)
		e.reply.Next, e.reply.More = &next, "the result goes on"
	}
	return nil
}
