import type { Device } from "definienda";

export const DEVICE_NAMES: Record<Device, string> = { webgpu: "WebGPU", cpu: "CPU" };

export function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/** Never 0% or 100%, which would claim a certainty that the model does not have. */
export function percent(score: number): string {
  return score < 0.01 ? "<1%" : `${Math.min(99, Math.round(score * 100))}%`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
