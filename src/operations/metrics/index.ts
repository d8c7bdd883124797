import { z } from "zod";
import { projectOperation } from "../operation.ts";
import { type Metric, measure } from "./measure.ts";

async function prometheusText(metrics: readonly Metric[]): Promise<string> {
  const { Gauge, Registry } = await import("prom-client");
  const registry = new Registry();
  for (const { name, help, samples } of metrics.filter(({ samples }) => samples.length > 0)) {
    const gauge = new Gauge({ name, help, labelNames: Object.keys(samples[0]?.labels ?? {}), registers: [registry] });
    for (const { labels, value } of samples) gauge.set(labels, value);
  }
  return registry.metrics();
}

export const metricsOperations = {
  metrics: projectOperation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({}),
    async run(_, project): Promise<{ metrics: Metric[]; text: string }> {
      const metrics = await measure(project);
      return { metrics, text: await prometheusText(metrics) };
    },
  }),
};
