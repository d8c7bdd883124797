import { createDestination } from "../../adapters/notices/index.ts";
import { realSurroundings } from "../../adapters/sources/configured.ts";
import { type DestinationConfig, noticeSubject } from "../../core/config/notices.ts";
import { HearsayError } from "../../core/errors.ts";
import { Throttled } from "../../core/ports/destination.ts";
import { type Diagnosis, ok, problem } from "../../core/records/diagnosis.ts";
import type { Notice } from "../../core/records/notice.ts";
import type { Settings } from "../../system/settings.ts";
import { withWriteGuard } from "../../system/write-guard.ts";
import type { Project } from "../project.ts";
import { passDoor } from "./door.ts";

/** A rate limit up to this long is waited out once, so that a single run still delivers. */
const SHORT_REST_MS = 5000;

const SEES = {
  public: "It is shown the words of public reports only; `clearance` changes that.",
  internal: "It is shown public and internal reports.",
  private: "It is shown every report, security reports too.",
};

/** Sends a notice, as `Destination.send` does. Each request passes the door first. */
export async function sendNotice(
  project: Project,
  config: DestinationConfig,
  notice: Notice,
): Promise<string | undefined> {
  const signal = withWriteGuard(project.signal, () => passDoor(project, "notice"));
  const surroundings = realSurroundings(project.root, signal);
  const destination = createDestination(config, surroundings);
  try {
    return await destination.send(notice);
  } catch (error) {
    if (!(error instanceof Throttled) || error.waitMs > SHORT_REST_MS) throw error;
    await surroundings.sleep(error.waitMs);
    return destination.send(notice);
  }
}

/** For `doctor`. It posts nothing. */
export function examineDestinations({ root, config }: Settings, signal: AbortSignal): Promise<Diagnosis[]> {
  const checks = config.notices.map(async (each) => {
    const topic = noticeSubject(each);
    try {
      const found = await createDestination(each, realSurroundings(root, signal)).examine();
      return ok(topic, `${found} ${SEES[each.clearance]}`);
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      return problem(topic, error.message, error.hint);
    }
  });
  return Promise.all(checks);
}
