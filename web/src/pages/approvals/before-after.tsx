import { type ReactNode, useMemo } from "react";
import type { ResultOf } from "../../api/client.ts";
import { Card } from "../../ui/page.tsx";
import { Ago } from "../../ui/text.tsx";

function Picture({ png, alt }: { png: string; alt: string }): ReactNode {
  return <img className="baseline-picture" src={`data:image/png;base64,${png}`} alt={alt} />;
}

/** Marks each line that `other` lacks, counting repeats. If only the order differs, it marks the lines that moved. */
function markChangedLines(text: string, other: string, Mark: "del" | "ins"): ReactNode[] {
  const [lines, others] = [text.split("\n"), other.split("\n")];
  const isReordered = [...lines].sort().join("\n") === [...others].sort().join("\n");
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.map((line, place) => {
    const spare = left.get(line) ?? 0;
    left.set(line, spare - 1);
    const isShared = isReordered ? others[place] === line : spare > 0;
    return isShared ? `${line}\n` : <Mark key={place}>{`${line}\n`}</Mark>;
  });
}

export function BeforeAfter({ before, after, images, observed_at }: ResultOf<"baseline list">[number]): ReactNode {
  const [was, now] = [before?.text ?? "", after.text ?? ""].map((text) => text.replace(/\n$/, ""));
  const [removed, added] = useMemo(
    () => [markChangedLines(was ?? "", now ?? "", "del"), markChangedLines(now ?? "", was ?? "", "ins")],
    [was, now],
  );
  return (
    <>
      <div className="halves">
        <Card title="Before" aside="The approved baseline" flush>
          {!before && <p className="card-body muted">There is no baseline yet.</p>}
          {images?.before && <Picture png={images.before} alt="The approved screenshot" />}
          {before && !images && <pre className="approval-text">{removed}</pre>}
        </Card>
        <Card title="After" aside={<Ago at={observed_at} />} flush>
          {images ? (
            <Picture png={images.after} alt="The new screenshot" />
          ) : (
            <pre className="approval-text">{added}</pre>
          )}
        </Card>
      </div>
      {images?.difference && (
        <Card title="Difference" flush>
          <Picture png={images.difference} alt="The pixels that differ" />
        </Card>
      )}
    </>
  );
}
