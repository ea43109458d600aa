// What page.py and data.py pack, and what the page makes of it.
interface Table {
  title: string;
  headings: string[];
  rows: string[][];
  bold: [number, number][];
  words: number;
  notes: string[];
  csv: string;
  latex: string;
}
interface Bar {
  name: string;
  value: number;
  text: string;
  interval?: [number, number] | null;
  cell?: [string, string];
}
interface Result {
  scenario: string;
  alt: string;
  name: string;
  file: string;
  bars: Record<string, Bar>;
}
interface Summary {
  gold: string;
  headline: string;
  outcomes: string[];
  errors: string[];
  scenarios: Record<string, string>;
  results: Result[];
  views: { scenario: string; alt: string; tables: Table[] }[];
}
interface Figures {
  notes: string[];
  tables: Table[];
  labels: Record<string, Bar[]>;
  confusions: Bar[];
  curve: [threshold: number, precision: number, recall: number, f1: number][];
}
interface Source {
  id: string;
  text: string | null;
  characters?: string[];
  breaks: number[];
  alts: [start: number, end: number, entitiesInEachReading: number[]][];
  omitted: [number, number][];
  fields: Record<string, string>;
}
interface Kind {
  outcome: string;
  boundary: string;
  labels: string[];
  wording: string | null;
  paths: string[];
  cells: [string, string][];
  readings: number[];
  sums: Record<string, string>;
}
type Place = (number | string)[] | 0;
interface Packed {
  kinds: Kind[];
  rows: [number, Place, Place][][];
  cut: number;
}
interface Span {
  start: number;
  end: number;
  adrift?: string;
}
interface Item {
  line: number;
  spans: Span[];
  label: string;
}
interface Decision {
  kind: Kind;
  document: number;
  order: number;
  gold: Item | null;
  run: Item | null;
  first: Item;
}
type Side = "gold" | "run";
type Choice = "scenario" | "alt" | "run" | "score" | "outcome" | "label" | "gold" | "given" | "find" | "versus" | "at";
type Choices = Record<Choice, string>;
interface Shown {
  choices: Choices;
  summary: Summary;
  sources: Source[];
  result: Result;
  figures: Figures;
  byDocument: Decision[][];
  cut: number;
  candidates: Decision[];
  matches: Decision[];
  document: number;
  current: Decision | null;
}
type Child = Node | string | false | null | undefined;
