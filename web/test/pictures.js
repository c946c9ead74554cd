// Reads the Sim view's pixels, as a user would see them.

export const [red, green, blue] = ["#ff0000", "#00ff00", "#0000ff"];

export const colourOf = (user, name) =>
  user.page.evaluate((name) => getComputedStyle(document.body).getPropertyValue(name), name);

/**
 * Takes a body of the colour `red` as a ruler, and gives a function for the colour at a point of the scene. `out` moves
 * that point by so many pixels, to reach into a wall.
 */
export async function ruledBy(user, [x0, y0], diameter, colour = red) {
  const { x, y, width } = await user.find("#stage", colour);
  const scale = (width + 1) / diameter; // the pixels on its rim are paler
  const box = await user.page.locator("#stage").boundingBox();
  return ([across, up], out = [0, 0]) =>
    user.page.locator("#stage").evaluate(
      (canvas, [column, row]) => {
        const { data } = canvas.getContext("2d").getImageData(column, row, 1, 1);
        return `#${[...data.slice(0, 3)].map((level) => level.toString(16).padStart(2, "0")).join("")}`;
      },
      [x - box.x + (across - x0) * scale + out[0], y - box.y - (up - y0) * scale - out[1]].map(Math.floor),
    );
}

/** How many pixels of a PNG pass a test of their red, green and blue, where their middle is, and their bounds. */
export async function pixelsOf(user, png, test) {
  const { width, levels } = await user.page.evaluate(async (png) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return { width: image.width, levels: btoa(Array.from(data, (level) => String.fromCharCode(level)).join("")) };
  }, png.toString("base64"));
  const data = Buffer.from(levels, "base64");
  let [count, x, y, top, bottom] = [0, 0, 0, NaN, NaN];
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    if (!test(data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2])) continue;
    bottom = Math.floor(pixel / width);
    if (count === 0) top = bottom;
    [count, x, y] = [count + 1, x + (pixel % width), y + bottom];
  }
  return { count, x: x / count, y: y / count, top, bottom };
}

export const pixelsIn3d = async (user, test) => pixelsOf(user, await user.page.locator("#stage-3d").screenshot(), test);

/** From now on notes what is written on each canvas, and gives a function for the latest drawing's texts. */
export async function watchTexts(user) {
  await user.page.evaluate(() => {
    const pens = CanvasRenderingContext2D.prototype;
    const { fillText, setTransform } = pens;
    pens.setTransform = function (...matrix) {
      this.canvas.texts = [];
      setTransform.apply(this, matrix);
    };
    pens.fillText = function (text, x, y, ...rest) {
      this.canvas.texts?.push({ text, x, y, align: this.textAlign });
      fillText.call(this, text, x, y, ...rest);
    };
  });
  return (canvas) => user.page.locator(canvas).evaluate(({ texts }) => texts ?? []);
}

/** The same for the centres of the circles that are outlined. */
export async function watchRings(user) {
  await user.page.evaluate(() => {
    const pens = CanvasRenderingContext2D.prototype;
    const { arc, beginPath, stroke, setTransform } = pens;
    pens.setTransform = function (...matrix) {
      this.canvas.rings = [];
      setTransform.apply(this, matrix);
    };
    pens.beginPath = function () {
      this.centres = [];
      beginPath.call(this);
    };
    pens.arc = function (x, y, ...rest) {
      this.centres?.push({ x, y });
      arc.call(this, x, y, ...rest);
    };
    pens.stroke = function (...path) {
      this.canvas.rings?.push(...(this.centres?.splice(0) ?? []));
      stroke.apply(this, path);
    };
  });
  return (canvas) => user.page.locator(canvas).evaluate(({ rings }) => rings ?? []);
}

/** Gives a function for the numbers on the axes of a graph. */
export async function watchAxes(user, graph) {
  const textsOn = await watchTexts(user);
  return async () => {
    const numbers = (await textsOn(`${graph} canvas`)).filter(({ text }) => /^-?\d/.test(text));
    const aligned = (side) => numbers.filter(({ align }) => align === side).map(({ text }) => Number(text));
    return { x: aligned("center"), y: aligned("right") };
  };
}

export const isReddish = (r, g, b) => r > g + 60 && r > b + 60;
export const isGreyish = (r, g, b) => r < 245 && Math.abs(r - b) < 25 && Math.abs(r - g) < 25;
