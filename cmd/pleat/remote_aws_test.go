package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// fakeaws stands in for every AWS service, and takes the transcript's keys away.
// It is the proxy and the metadata service too, so no request leaves loopback.
// $FAKE is its address. Each key that it issues is named for where it came from,
// and "requests" prints who asked for what:
//
//	sts AssumeRole deploy as BASE
//	s3 GET s3.example.test/logs as ROLE-deploy in us-east-1
//
// Every bucket is empty. The one named "far" is in eu-west-3, and says so in a
// header. So is "elsewhere", which says so in the body.
func cmdFakeAWS(ts *testscript.TestScript, _ bool, _ []string) {
	log := ts.MkAbs(requestLog)
	ts.Check(os.WriteFile(log, nil, 0o600))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder() // so that the line is logged before pleat can exit
		logRequest(log, answerAsAWS(reply, r))
		for name, values := range reply.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}))
	ts.Defer(server.Close)
	for name, value := range map[string]string{
		"FAKE": server.URL, "HTTP_PROXY": server.URL, "HTTPS_PROXY": server.URL, "AWS_EC2_METADATA_SERVICE_ENDPOINT": server.URL,
		"AWS_ENDPOINT_URL_STS": server.URL, "AWS_ENDPOINT_URL_SSO": server.URL, "AWS_ENDPOINT_URL_SSO_OIDC": server.URL, "AWS_ENDPOINT_URL_SIGNIN": server.URL,
		"AWS_ENDPOINT_URL": "http://s3.example.test", "PLEAT_REMOTE": "s3://logs", "AWS_CONFIG_FILE": ts.MkAbs("config"),
		"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "",
	} {
		ts.Setenv(name, value)
	}
}

const farFuture = "2099-01-01T00:00:00Z"

// answerAsAWS returns the line for the log.
func answerAsAWS(w http.ResponseWriter, r *http.Request) string {
	say := func(format string, values ...any) { _, _ = fmt.Fprintf(w, format, values...) }
	const roleKeys = `{"Code": "Success", "AccessKeyId": %q, "SecretAccessKey": "s", "Token": "t", "Expiration": %q}`
	key, region := signerOf(r)
	var posted struct{ RefreshToken string }
	if strings.Contains(r.Header.Get("Content-Type"), "json") {
		_ = json.NewDecoder(r.Body).Decode(&posted)
	}
	switch action := r.PostFormValue("Action"); {
	case r.Method == http.MethodConnect:
		w.WriteHeader(http.StatusBadGateway)
		return "connect " + r.Host
	case action != "":
		role := path.Base(r.PostFormValue("RoleArn"))
		if role == "denied" {
			w.WriteHeader(http.StatusForbidden)
			say("<ErrorResponse><Error><Code>AccessDenied</Code><Message>not authorized\nto assume it</Message></Error></ErrorResponse>")
		} else {
			say("<%sResponse><%[1]sResult><Credentials><AccessKeyId>ROLE-%s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>"+
				"<SessionToken>t</SessionToken><Expiration>%s</Expiration></Credentials></%[1]sResult></%[1]sResponse>", action, role, farFuture)
		}
		return strings.TrimSpace(fmt.Sprintln("sts", action, role, "as", key, r.PostFormValue("ExternalId")+strings.TrimSpace(r.PostFormValue("WebIdentityToken"))))
	case r.URL.Path == "/token":
		say(`{"accessToken": "renewed", "refreshToken": "next", "expiresIn": 28800, "tokenType": "Bearer"}`)
		return "sso refresh with " + posted.RefreshToken
	case r.URL.Path == "/federation/credentials":
		say(`{"roleCredentials": {"accessKeyId": "SSO-%s", "secretAccessKey": "s", "sessionToken": "t", "expiration": 4070908800000}}`, r.FormValue("role_name"))
		return "sso keys for " + r.Header.Get("X-Amz-Sso_bearer_token")
	case r.URL.Path == "/v1/token" && r.Header.Get("DPoP") != "":
		say(`{"accessToken": {"accessKeyId": "LOGIN-renewed", "secretAccessKey": "s", "sessionToken": "t"}, "refreshToken": "next", "expiresIn": 900, "tokenType": "aws_sigv4"}`)
		return "login refresh with " + posted.RefreshToken
	case r.URL.Path == "/container":
		say(roleKeys, "CONTAINER", farFuture)
		return "container keys for " + r.Header.Get("Authorization")
	case r.URL.Path == "/latest/api/token":
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "300")
		say("session")
		return "instance token"
	case strings.HasSuffix(r.URL.Path, "/security-credentials/"):
		say("worker")
		return "instance role"
	case strings.HasSuffix(r.URL.Path, "/security-credentials/worker"):
		say(roleKeys, "INSTANCE", farFuture)
		return "instance keys"
	}
	answerAsS3(w, r, region)
	return fmt.Sprint("s3 ", r.Method, " ", r.Host, r.URL.Path, " as ", key, " in ", region)
}

func answerAsS3(w http.ResponseWriter, r *http.Request, region string) {
	_, _ = io.Copy(io.Discard, r.Body)
	signature := r.Header.Get("Authorization")
	key, _ := signerOf(r)
	switch bucket, _, _ := strings.Cut(r.URL.Path[1:], "/"); {
	case strings.Contains(signature, "accept-encoding"), strings.Contains(signature, "checksum"):
		w.WriteHeader(http.StatusNotImplemented) // as on servers other than Amazon's
	case strings.Contains(key, "-") && r.Header.Get("X-Amz-Security-Token") == "":
		w.WriteHeader(http.StatusForbidden) // a temporary key is nothing without its token
	case bucket == "far" && region != "eu-west-3":
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-3")
		w.WriteHeader(http.StatusMovedPermanently)
	case bucket == "elsewhere" && region != "eu-west-3":
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-west-3</Region></Error>")
	case r.Method == http.MethodHead:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == http.MethodGet:
		_, _ = io.WriteString(w, "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>")
	}
}

func signerOf(r *http.Request) (key, region string) {
	if scope := regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/`).FindStringSubmatch(r.Header.Get("Authorization")); scope != nil {
		return scope[1], scope[2]
	}
	return "nobody", "any"
}

// awscache sso|login SESSION EXPIRY leaves what "aws sso login" or "aws login" would.
func cmdAWSCache(ts *testscript.TestScript, _ bool, args []string) {
	kind, session, expiry := args[0], []byte(args[1]), args[2]
	name := fmt.Sprintf("%x.json", sha1.Sum(session))
	text := fmt.Sprintf(`{"accessToken": "cached", "expiresAt": %q, "refreshToken": "first", "clientId": "c", "clientSecret": "s", "registrationExpiresAt": %q}`, expiry, farFuture)
	if kind == "login" {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		ts.Check(err)
		encoded, err := x509.MarshalECPrivateKey(key)
		ts.Check(err)
		name = fmt.Sprintf("%x.json", sha256.Sum256(session))
		text = fmt.Sprintf(`{"accessToken": {"accessKeyId": "LOGIN-cached", "secretAccessKey": "s", "sessionToken": "t", "accountId": "1", "expiresAt": %q},
			"refreshToken": "first", "clientId": "c", "dpopKey": %q}`, expiry, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}))
	}
	folder := filepath.Join(ts.Getenv("HOME"), ".aws", kind, "cache")
	ts.Check(os.MkdirAll(folder, 0o700))
	ts.Check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
}
