/** The settings of nyc and c8, which wrap a tool that measures no coverage itself, and can load code into its tests. */
export const COVERAGE_CONFIG = /(^|\/)(\.(nyc|c8)rc(\.\w+)?|nyc\.config\.[cm]?js)$/;
export const COVERAGE_KEYS = ["nyc", "c8"];
