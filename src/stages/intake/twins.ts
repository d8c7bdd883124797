import { digest } from "../../system/ids.ts";
import { identityKey, type PreparedItem } from "./prepare.ts";
import { authorKey } from "./same-report.ts";

type Origin = { file: number; otherCells?: string | undefined };

/**
 * A row with no id is known by its text, author and date, so two people who are not named and wrote the same words
 * would be one. Where anything else in a file tells such twins apart, the function returned gives each later one its own id.
 */
export function createTwinNumbering(): (item: PreparedItem, origin: Origin) => PreparedItem {
  const twins = new Map<string, Map<string, number>>();
  return (item, { file, otherCells }) => {
    if (otherCells === undefined || item.signal_id || authorKey(item.author)) return item;
    const key = `${file} ${identityKey(item)}`;
    const numbers = twins.get(key) ?? new Map<string, number>();
    const details = digest([otherCells, item.environment, item.evidence]);
    const number = numbers.get(details) ?? numbers.size;
    twins.set(key, numbers.set(details, number));
    return number === 0 ? item : { ...item, source_id: digest([item.source_id, number]) };
  };
}
