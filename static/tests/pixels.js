// Making pictures and reading screenshots, with the browser's own canvas.

/** A PNG of `[colour, x, y, width, height]` boxes on a transparent ground. */
export async function pictureOf(page, width, height, boxes) {
  const url = await page.evaluate(
    ([width, height, boxes]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d");
      for (const [colour, ...box] of boxes) {
        context.fillStyle = colour;
        context.fillRect(...box);
      }
      return canvas.toDataURL();
    },
    [width, height, boxes],
  );
  return Buffer.from(url.split(",")[1], "base64");
}

/** What a screenshot has at some points, each as `[red, green, blue, alpha]`. */
export async function pixelsAt(page, points, options) {
  const shot = await page.screenshot({ scale: "css", ...options });
  return page.evaluate(
    async ([base64, points]) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return points.map(({ x, y }) => [...context.getImageData(x, y, 1, 1).data]);
    },
    [shot.toString("base64"), points],
  );
}

/** Each piece of text on screen, with its colour and the pixel that is painted behind it. */
export async function textsOn(page, options) {
  const texts = await page.evaluate(() => {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const { currentNode: node } = walker;
      const range = new Range();
      range.selectNode(node);
      const [box] = range.getClientRects();
      if (!node.data.trim() || !box || box.bottom > innerHeight) continue;
      const colour = getComputedStyle(node.parentElement).color.match(/\d+/g).map(Number);
      found.push({ text: node.data, colour, x: box.x + box.width / 2, y: box.y + box.height / 2 });
    }
    return found;
  });
  const fillText = (colour) =>
    page.evaluate((colour) => {
      for (const { style } of document.querySelectorAll("main *")) {
        style.webkitTextFillColor = colour;
        style.textShadow = colour && "none";
      }
    }, colour);
  await fillText("transparent");
  const pixels = await pixelsAt(page, texts, options);
  await fillText("");
  return texts.map(({ text, colour }, index) => ({ text, colour, behind: pixels[index] }));
}
