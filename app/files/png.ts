/** Paints an exported SVG into a PNG. */

/** The largest canvas that every browser makes is 16,384 pixels a side, and 4,096 squared on iOS. */
const MAX_SIDE = 16_384;
const MAX_PIXELS = 4096 * 4096;
const SHARP_SCALE = 2;
/** Below this the text cannot be read. */
const MIN_SCALE = 0.7;

/** Rejects with a sentence for the user if the picture is too large. */
export async function paintPng(svg: string): Promise<Uint8Array> {
  const size = /width="(\d+)" height="(\d+)"/.exec(svg);
  const [width, height] = [Number(size?.[1]), Number(size?.[2])];
  const scale = Math.min(
    SHARP_SCALE,
    MAX_SIDE / Math.max(width, height),
    Math.sqrt(MAX_PIXELS / (width * height)),
  );
  if (scale < MIN_SCALE) throw `At ${width} by ${height} pixels, this is too large for a PNG.`;

  const faces = await pageFonts();
  const image = new Image();
  image.src = await dataUrl(
    new Blob([svg.replace(">", () => `><style>${faces}</style>`)], { type: "image/svg+xml" }),
  );
  await image.decode();
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

/** An SVG that is drawn as an image can load nothing, so the page's font has to travel inside it. */
async function pageFonts(): Promise<string> {
  const rules = Array.from(document.styleSheets).flatMap((sheet) => Array.from(sheet.cssRules));
  const faces = rules.filter((rule) => rule instanceof CSSFontFaceRule && rule.cssText.includes("Inter"));
  const inlined = faces.map(async ({ cssText }) => {
    const [whole, path] = /url\("?([^")]+)"?\)/.exec(cssText) ?? [];
    const response = path ? await fetch(path).catch(() => null) : null;
    return whole && response?.ok
      ? cssText.replace(whole, `url("${await dataUrl(await response.blob())}")`)
      : "";
  });
  return (await Promise.all(inlined)).join("");
}

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
