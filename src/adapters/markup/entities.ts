import { DecodingMode, decodeHTML } from "entities/decode";

const MODES = { text: DecodingMode.Legacy, attribute: DecodingMode.Attribute, xml: DecodingMode.Strict };
const LONG_NUMBER = /&#(?:(\d{9,})|(x[\da-f]{9,}))/gi;
const PAST_UNICODE = 0x110000;

/** `&amp;` and its kind as characters. The library throws on a number of hundreds of digits, so those are shortened. */
export function decodeEntities(text: string, place: keyof typeof MODES): string {
  const shortened = text.replace(LONG_NUMBER, (_, decimal?: string, hex?: string) => {
    const code = Math.min(Number(`0${decimal ?? hex}`), PAST_UNICODE);
    return hex ? `&#x${code.toString(16)}` : `&#${code}`;
  });
  return decodeHTML(shortened, MODES[place]);
}
