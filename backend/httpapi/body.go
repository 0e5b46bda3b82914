package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"

	"ladder/backend"
)

// bodyLimit is a size with the words for it.
type bodyLimit struct {
	bytes int64
	words string
}

var (
	smallBody = bodyLimit{64 << 10, "64 KiB"}
	batchBody = bodyLimit{1 << 20, "1 MiB"}
	sheetBody = bodyLimit{100_000_000, "100 MB"}
)

// readBody gives the same answer each time that it is called.
func (r *request) readBody(limit bodyLimit) ([]byte, error) {
	if r.content == nil && r.contentErr == nil {
		r.content, r.contentErr = r.receive(limit)
	}
	return r.content, r.contentErr
}

func (r *request) receive(limit bodyLimit) ([]byte, error) {
	if r.echo.Request().ContentLength > limit.bytes {
		return nil, errBodyTooLarge.With(limit.words)
	}
	body, err := io.ReadAll(http.MaxBytesReader(r.echo.Response().Writer, r.echo.Request().Body, limit.bytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errBodyTooLarge.With(limit.words)
	}
	if err != nil {
		return nil, errBodyCutOff
	}
	return body, nil
}

// bind reads a JSON object strictly: a misspelt field must not pass for an absent one.
func (r *request) bind(limit bodyLimit, target any) error {
	body, err := r.readBody(limit)
	if err != nil {
		return err
	}
	return r.decodeBody(body, target)
}

// bindOptional is bind for a request that may have no body.
func (r *request) bindOptional(limit bodyLimit, target any) error {
	body, err := r.readBody(limit)
	if err != nil || len(body) == 0 {
		return err
	}
	return r.decodeBody(body, target)
}

func (r *request) decodeBody(body []byte, target any) error {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if problem := decodeObject(body, target); problem != nil {
		return problem
	}
	r.body = body
	return nil
}

func decodeObject(body []byte, target any) *backend.Error {
	if !utf8.Valid(body) {
		return errBadJSON.With("it is not UTF-8")
	}
	if !bytes.HasPrefix(body, []byte("{")) {
		return errBadJSON.With("it does not start with {")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		return explainJSONError(err)
	}
	if decoder.InputOffset() != int64(len(body)) {
		return errBadJSON.With("something follows the object")
	}
	return nil
}

// explainJSONError words a decoder's error for the caller, and names the field where it can.
func explainJSONError(err error) *backend.Error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] // the last part of a.b.c
		return backend.ErrBadValue.On(field, describeType(wrong.Type))
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return errUnknownField.On(strings.Trim(field, `"`))
	}
	return errBadJSON.With(err.Error())
}

func describeType(t reflect.Type) backend.Text {
	if t == reflect.TypeFor[backend.Parts]() {
		return backend.Text{English: `a list of names, or "days"`, Chinese: `名称列表或 "days"`}
	}
	switch t.Kind() {
	case reflect.String:
		return backend.Text{English: "a string", Chinese: "字符串"}
	case reflect.Bool:
		return backend.Text{English: "true or false", Chinese: " true 或 false"}
	case reflect.Slice:
		return backend.Text{English: "a list", Chinese: "数组"}
	case reflect.Struct:
		return backend.Text{English: "an object", Chinese: "对象"}
	case reflect.Float64:
		return backend.Text{English: "a number", Chinese: "数字"}
	default:
		return backend.Text{English: "a whole number", Chinese: "整数"}
	}
}

// verbatim is a JSON value's own text, or empty for null, so that no digit of a number is lost.
type verbatim string

func (v *verbatim) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*v = verbatim(data)
	}
	return nil
}
