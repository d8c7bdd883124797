import { type ReactNode, useLayoutEffect, useRef } from "react";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour and cursor codes
const TERMINAL_CODES = /\u001b\[[\d;?]*[A-Za-z]/g;
const NEAR_END_PX = 24;

/** A program's output. While it is live it follows the end, until the reader scrolls away. */
export function Log({ name, text, isLive }: { name: string; text: string; isLive?: boolean }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (isLive && follows.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  });
  return (
    <pre
      ref={box}
      className="task-log"
      role="log"
      aria-live="off"
      aria-label={name}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {text.replace(TERMINAL_CODES, "") || (isLive ? "Nothing printed yet." : "It printed nothing.")}
    </pre>
  );
}
