// These come first: one copies the page while it is untouched, and each feature's styles follow the other's.
import { givenScene } from "./handout/offline";
import "./styles/index.css";

import { setUpBuilding } from "./building";
import { setUpClassView } from "./classroom";
import { setUpComparing } from "./comparing";
import { setUpEngineering } from "./engineering";
import { Gallery } from "./gallery";
import { countGestures } from "./gesture";
import { Handout } from "./handout";
import { Lab } from "./lab";
import { notify, setUpNotices } from "./notice";
import { Page } from "./page";
import { keepInputsInPageCache } from "./pagecache";
import { CollisionTable } from "./panels/collisions";
import { setUpEditor } from "./panels/editor";
import { setUpFiles } from "./panels/files";
import { setUpHeader } from "./panels/header";
import { setUpLedger } from "./panels/ledger";
import { setUpRiding } from "./panels/riding";
import { setUpSettings } from "./panels/settings";
import { setUpTerminal } from "./panels/terminal";
import { Thrusters } from "./panels/thrusters";
import { setUpTransport } from "./panels/transport";
import { typesetPage } from "./panels/typeset";
import { BodyTable } from "./panels/values";
import { setUpQuestions } from "./questions";
import { setUpSeeing } from "./seeing";
import { Keeper } from "./state/keeper";
import { Session } from "./state/session";
import { setUpTheme } from "./theme";
import { Viewer } from "./views/viewer";
import { setUpWords } from "./words/page";

async function main(): Promise<void> {
  countGestures();
  keepInputsInPageCache();
  const lab = new Lab();
  const given = await givenScene(lab);
  setUpWords(lab);
  setUpNotices(lab);
  const viewer = new Viewer(lab);
  const session = new Session(lab, viewer);
  const page = new Page(lab, session, viewer);
  const keeper = new Keeper(lab, session, given);

  const collisions = new CollisionTable(lab, viewer);
  setUpTheme(() => {
    collisions.repaint();
    if (lab.state) void lab.refresh();
  });
  new BodyTable(lab);
  new Thrusters(lab, viewer);
  setUpHeader(lab, session);
  setUpTransport(page);
  setUpSettings(page);
  setUpTerminal(lab, session);
  setUpLedger(lab);
  setUpRiding(lab);
  setUpEditor(session);
  setUpFiles(page, keeper);
  new Gallery(page, keeper.shelf, given);
  new Handout(page);
  setUpClassView(page);
  setUpSeeing(page);
  setUpEngineering(page);
  setUpComparing(page);
  setUpBuilding(page);
  setUpQuestions(page);

  const { playing } = await keeper.start();
  if (playing && !page.isClassView && !matchMedia("(prefers-reduced-motion)").matches)
    await lab.attempt({ op: "play" });
  performance.mark("first frame");
  lab.runClock();
  requestAnimationFrame(() => setTimeout(typesetPage)); // once the first frame is on the screen
}

main().catch((error: Error) => notify(error.message));
