/** The time, passed in so that tests can make it jump. */
export type Clock = () => Date;

export const systemClock: Clock = () => new Date();
