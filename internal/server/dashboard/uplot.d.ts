// The part of uPlot 1.6 that the dashboard uses. static/uplot.min.js defines it as a global.
declare class uPlot {
  constructor(options: uPlot.Options, data: uPlot.Data, target: HTMLElement);
  static tzDate(date: Date, zone: string): Date;
  readonly cursor: { idx?: number | null };
  setSize(size: { width: number; height: number }): void;
  destroy(): void;
}

declare namespace uPlot {
  type Data = [x: number[], ...y: (number | null)[][]];

  interface Options {
    width: number;
    height: number;
    padding?: [top: number, right: number, bottom: number, left: number];
    tzDate?: (seconds: number) => Date;
    legend?: { show: boolean };
    cursor?: { y?: boolean; drag?: { x?: boolean } };
    hooks?: { setCursor?: ((plot: uPlot) => void)[] };
    scales?: Record<string, { range: (plot: uPlot, min: number, max: number) => [min: number, max: number] }>;
    axes?: Axis[];
    series: Series[];
  }

  interface Axis {
    stroke?: () => string;
    font?: string;
    size?: number;
    space?: number;
    splits?: () => number[];
    incrs?: number[];
    grid?: { show?: boolean; stroke?: () => string; width?: number };
    ticks?: { show: boolean };
    values?: (plot: uPlot, ticks: number[]) => string[];
  }

  interface Series {
    stroke?: () => string;
    width?: number;
    paths?: () => null;
    points?: { show: boolean; size?: number; width?: number; fill?: () => string };
  }
}
