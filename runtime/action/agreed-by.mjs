// Prints who has waived reasons for the head that is named, by setting the label. A label stays on a pull request after
// a push, so only the event of setting it says which head the person saw.
import { readFileSync } from "node:fs";

const { GITHUB_EVENT_PATH, HEARSAY_WAIVE_LABEL } = process.env;
const { action, label, sender, pull_request } = GITHUB_EVENT_PATH
  ? JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8"))
  : {};
const isWaiver = ({ name }) => name === HEARSAY_WAIVE_LABEL;

if (action === "labeled" && isWaiver(label) && sender.type === "User" && pull_request?.head.sha === process.argv[2]) {
  console.log(sender.login);
} else if (pull_request?.labels?.some(isWaiver)) {
  console.error("::notice::The label waives reasons only in the run that a person starts by setting it. Set it again.");
}
