import { splitIdentifier, wordSet } from "./text.ts";

const GRAMMAR = `a an the this that these those it its i me my we our you he she they them their is are was were be been
  am has have had do does did don doesn didn isn can cannot could will won would should must may not no yes and or but
  if when then than so as at by for from in into of on off to with without via per up out over again also too very just
  only still now never always ever any some all both each either other another what which who why how where there same
  something nothing anything whatever below above before after t s please like about between least more less one two`;
/** What people and programs say about a secret, in the place where its value could stand. */
const REMARKS = `correct incorrect wrong right bad good fine ok okay valid invalid weak strong medium short long simple
  complex easy hard safe unsafe secure insecure empty blank unknown unset set reset sent lost gone stolen broken forgot
  forgotten hidden shown kept taken given written known old new current default different case sensitive plain text
  plaintext clear cleartext private public random unique optional mandatory necessary present absent stale dead useless
  gibberish garbage numeric alphanumeric lowercase uppercase ready active temporary unchanged mismatch match matches
  error errors fail fails failure success sorry try work works need needs contain contains require requires expires
  enter type show hide change confirm use see check ask prompt save copy paste get read found character characters
  letters digits symbols length min max minimum maximum field fields box input label form button screen page dialog
  flag option argument parameter value name user username email login file policy support help note todo
  auto none null nil undefined true false n na nan str string varchar char bytes int integer number bool boolean object
  any option self await function lambda return env environment config vault include omit origin basic bearer md scram
  bcrypt scrypt hash trust peer`;
const ORDINARY = wordSet(`${GRAMMAR} ${REMARKS}`);
const INFLECTED = /^[a-z]{3,}(?:ed|ing|ly|[ai]ble|tion)$/;
const NAMES_A_SECRET = /^(?:pass(?:e|wor[dt]s?|wd|phrase)?|pwd?|secrets?|tokens?|keys?|credentials?|contraseña|senha)$/;

/**
 * Whether words say something about a secret (`is too short`, `newPassword`) and are not one (`swordfish`). In a literal,
 * such as a quoted string, more of them have to be ordinary.
 */
export function isRemark(value: string, isLiteral: boolean): boolean {
  if (/[\u0400-\uffff]/.test(value)) return true;
  const words = splitIdentifier(value);
  const isSentence = value.includes(" ");
  const isLabel = isSentence || !isLiteral || /^[A-Z_]+$/.test(value) || (words.length === 1 && value !== "secret");
  if (isLabel && words.some((word) => NAMES_A_SECRET.test(word))) return true;
  const ordinary = words.filter(
    (word) => ORDINARY.has(word) || ORDINARY.has(word.replace(/s$/, "")) || INFLECTED.test(word),
  );
  return words.length === 0 || ordinary.length > words.length * (isLiteral || !isSentence ? 0.5 : 0.25);
}
