import { after, before, describe, it } from "node:test";
import { browserNames, exported, launch, served, User } from "./support.js";

/** Runs each scenario on the server's page and on an exported file, starting paused at time 0. */
export const inBothPlaces = (scenarios) => run(scenarios, { "from the server": served, "from a file": exported });

/** For scenarios that cannot depend on where the page came from. */
export const fromAFile = (scenarios) => run(scenarios, { "from a file": exported });

/** For the main scenarios. They may use one page, and of Playwright only what webkit.js has too. */
export function inEveryBrowser(scenarios) {
  for (const name of browserNames) run(scenarios, { "from the server": served }, { browserName: name });
}

/** With a touch screen 360 pixels wide. */
export function onAPhone(scenarios) {
  const device = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } };
  run(scenarios, { "on a phone": exported }, { device });
}

function run(scenarios, places, { browserName = "Chromium", device = {} } = {}) {
  for (const [place, start] of Object.entries(places)) {
    describe(`in ${browserName}, ${place}`, () => {
      let browser, lab;
      before(async () => ([browser, lab] = await Promise.all([launch(browserName), start()])));
      after(async () => {
        lab.stop();
        await browser.close();
      });
      for (const [name, scenario] of Object.entries(scenarios)) {
        it(name, async () => {
          const visit = (url = lab.url, options = {}) =>
            User.visit(browser, url, { reducedMotion: "reduce", ...device, ...options });
          const user = await visit();
          try {
            await scenario(user, visit);
          } catch (error) {
            await user.page.close();
            throw error;
          }
          await user.leave();
        });
      }
    });
  }
}
