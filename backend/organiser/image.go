package organiser

import (
	"bytes"
	"image"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // for image.Decode
	"slices"

	_ "golang.org/x/image/webp" // for image.Decode

	"ladder/backend"
)

// maxImageSide bounds the memory that an image takes to decode, here and on every phone.
const maxImageSide = 2048

// imageFormats leaves out SVG, which can hold a script.
var imageFormats = []string{"png", "jpeg", "webp"}

var (
	errNotAnImage = backend.Define(backend.Invalid, "invalid_image",
		"the logo must be a PNG, JPEG or WebP image", "标志必须是 PNG、JPEG 或 WebP 图片")
	errDamagedImage = backend.Define(backend.Invalid, "invalid_image",
		"the image is damaged or animated; save it again as a plain PNG", "图片已损坏或是动图，请另存为普通的 PNG 图片")
	errImageSize = backend.Define(backend.Invalid, "invalid_image",
		"the logo must be from 1 to %d pixels wide and high, not %d by %d", "标志的宽和高必须在 1 到 %d 像素之间，而不是 %d×%d")
)

// checkImage goes by the content alone, and decodes all of it, so that what is stored can be drawn.
func checkImage(content []byte) (*backend.Image, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	if !slices.Contains(imageFormats, format) {
		return nil, errNotAnImage
	}
	if err != nil {
		return nil, errDamagedImage
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > maxImageSide {
		return nil, errImageSize.With(maxImageSide, size.Width, size.Height)
	}
	if _, _, err := image.Decode(bytes.NewReader(content)); err != nil {
		return nil, errDamagedImage
	}
	return &backend.Image{MediaType: "image/" + format, Content: content}, nil
}
