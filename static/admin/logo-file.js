// Turns the picture that an organiser has to hand into a logo that the server takes.

/** The server's limits. */
const TYPES = ["image/png", "image/jpeg", "image/webp"];
const MOST_BYTES = 256 * 1024;
const LONGEST_SIDE = 2048;

/** The longer side of a copy, tried in turn until one is small enough. The last always is. */
const SIDES = [1024, 512, 240];

/**
 * The file itself if it is within the limits, and otherwise a smaller copy. An SVG is always copied,
 * so only its pixels leave this browser. A file that the browser cannot draw is left for the server
 * to refuse, which says why.
 * @param {File} file
 * @returns {Promise<Blob>}
 */
export async function fitLogo(file) {
  const image = await decode(file);
  if (!image) return file;
  const isSmall = file.size <= MOST_BYTES && Math.max(image.width, image.height) <= LONGEST_SIDE;
  if (isSmall && TYPES.includes(file.type)) return file;
  for (const side of SIDES) {
    const copy = await draw(image, side);
    if (copy && copy.size <= MOST_BYTES) return copy;
  }
  return file;
}

/**
 * An image element runs no script of an SVG's, and fetches nothing for it.
 * @param {File} file
 */
async function decode(file) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    return image;
  } catch {
    return null;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * @param {HTMLImageElement} image
 * @param {number} side
 * @returns {Promise<Blob | null>} a WebP, or a PNG in a browser that cannot write those
 */
function draw(image, side) {
  const scale = side / Math.max(image.width, image.height);
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(image.width * scale);
  canvas.height = Math.ceil(image.height * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/webp", 0.92));
}
