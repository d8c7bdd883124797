/** The switches by which a `World` is made to misbehave, and the state that its stand-in reads them from. */
export function mishaps() {
  const now = { access: "granted", hook: undefined };
  /** What happens once. Deleting an entry says whether it was due. */
  const next = new Set<"throttled" | "lost" | "refused">();
  const switches = {
    onRequest: (hook) => void Object.assign(now, { hook }),
    setAccess: (access) => void Object.assign(now, { access }),
    hasBlankAnswers: true,
    throttleOnce: () => void next.add("throttled"),
    loseNextAnswer: () => void next.add("lost"),
    refuseNextPost: () => void next.add("refused"),
  };
  return { now, next, switches };
}
