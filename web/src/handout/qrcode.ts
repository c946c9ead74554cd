import qrcode from "qrcode-generator";

/** What the largest code holds at the lowest level of error correction, which suits a screen. */
const mostBytes = 2953;
/** The white border that the standard asks for, in modules. */
const quietZone = 4;
const pixelsPerModule = 8;

/** Draws a link, which is ASCII, black on white in either theme. False if it is too long. */
export function drawQrCode(canvas: HTMLCanvasElement, link: string): boolean {
  if (link.length > mostBytes) return false;
  const code = qrcode(0, "L");
  code.addData(link);
  code.make();
  canvas.width = canvas.height = (code.getModuleCount() + 2 * quietZone) * pixelsPerModule;
  const pen = canvas.getContext("2d");
  if (!pen) return false;
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(quietZone * pixelsPerModule, quietZone * pixelsPerModule);
  code.renderTo2dContext(pen, pixelsPerModule);
  return true;
}
