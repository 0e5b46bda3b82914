package webhooks

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"ladder/backend"
)

// Failure says why an attempt failed. It is a code, because an error's text can quote the URL with its credentials.
type Failure string

// The failures. Their names are stored.
const (
	BadStatus      Failure = "bad_status"
	Redirect       Failure = "redirect"
	Timeout        Failure = "timeout"
	UnknownHost    Failure = "unknown_host"
	NoConnection   Failure = "no_connection"
	BadCertificate Failure = "bad_certificate"
	BadReply       Failure = "bad_reply"
	EventGone      Failure = "event_gone"
)

// maxReply bounds what is read of a reply's headers, and of its body.
const maxReply = 64 << 10

// newClient returns a client that follows no redirect, so an event goes only where the admin has said.
func newClient(timeout time.Duration) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = maxParallel
	transport.MaxResponseHeaderBytes = maxReply
	return &http.Client{
		Transport:     transport,
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// post makes one attempt. If ctx ends first, that is no fault of the receiver, and it returns the zero Attempt.
func post(ctx context.Context, client *http.Client, hook *Webhook, eventID string, body []byte) (Attempt, error) {
	request, err := signedRequest(ctx, hook, eventID, body)
	if err != nil {
		return Attempt{}, err
	}
	response, err := client.Do(request)
	if err != nil {
		if ctx.Err() != nil {
			return Attempt{}, nil
		}
		return Attempt{At: now(), Failure: failureOfError(err)}, nil
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxReply) // so that the connection can be used again
	return Attempt{At: now(), HTTPStatus: response.StatusCode, Failure: failureOfStatus(response.StatusCode)}, nil
}

func signedRequest(ctx context.Context, hook *Webhook, eventID string, body []byte) (*http.Request, error) {
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	if err != nil {
		return nil, fmt.Errorf("read the secret: %w", err)
	}
	sentAt := time.Now()
	signature, err := signer.Sign(eventID, sentAt, body)
	if err != nil {
		return nil, fmt.Errorf("sign the event: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the stored URL is not valid") // err quotes it
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Ladder")
	request.Header.Set(standardwebhooks.HeaderWebhookID, eventID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(sentAt.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

func failureOfStatus(status int) Failure {
	switch status / 100 {
	case 2:
		return ""
	case 3:
		return Redirect
	default:
		return BadStatus
	}
}

func failureOfError(err error) Failure {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return UnknownHost
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return BadCertificate
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return Timeout
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op != "read" {
		return NoConnection
	}
	return BadReply
}

// now is the real time, and not the games' clock, since receivers live by it.
func now() backend.Millis { return backend.MillisOf(time.Now()) }
