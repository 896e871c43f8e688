// What the API answers with, as in schemas.py.

type Tile = [number, number];
type Rectangle = [number, number, number, number];
type Box = { left: number; top: number; right: number; bottom: number };
type Brush = CanvasRenderingContext2D;

interface Town {
  name: string;
  mind: string;
  start: string;
  stride: number;
  rows: string[];
  areas: Record<string, Rectangle[]>;
  private: string[];
  residents: { name: string; short: string; home: string }[];
  feeds?: string[];
  is_a_feed_alone?: boolean;
}

interface Status {
  steps: number;
  planned: number;
  live: boolean;
  can_stop: boolean;
  problem: string | null;
  waiting: Intervention[];
  puppets: Record<string, string>;
  revision: string;
}

type Intervention = Record<string, string> & { add?: { name: string } };

interface TimelineEntry {
  present: number;
  awake: number;
  conversations: number;
  reflections: number;
  interventions: number;
}

interface Person {
  name: string;
  standing: string;
  tile: Tile;
  path?: Tile[];
  address: string;
  activity: string;
  doing: string;
  emoji: string;
  asleep: boolean;
  has?: Record<string, number>;
}

interface Line {
  speaker: string;
  text: string;
}

interface Conversation {
  between: string[];
  where: string;
  lines: Line[];
  meeting?: string;
}

type Happening = { resident: string | null } & (
  | { kind: "reflection"; data: { insights: string[] } }
  | { kind: "intervention"; data: Intervention }
  | { kind: "object"; data: { address: string; state: string } }
  | { kind: "deal"; data: { text: string } }
  | { kind: "meeting"; data: { meeting: string; matter?: string; place?: string } | Count }
  | { kind: "vote"; data: { choice: string; reason: string; secret: boolean } }
  | {
      kind: "message";
      data: { speaker: string; listener: string; text: string; channel?: string; form?: string };
    }
  | { kind: "rejection"; data: { reason: string } }
);

interface Count {
  meeting: string;
  question: string;
  tally: Record<string, number>;
  votes: { resident: string; choice: string | null; reason: string | null; secret: boolean }[];
}

interface Frame {
  step: number;
  time: string;
  people: Person[];
  objects: Record<string, { state: string; alarming: boolean; in_use: boolean }>;
  conversations: Conversation[];
  events: Happening[];
}

interface Wiring {
  nodes: string[];
  edges: { source: string; target: string; label: string; conditional: boolean }[];
}

interface Profile {
  name: string;
  age: number | null;
  traits: string | null;
  about: string;
  home: string;
  work: string | null;
  wiring: Wiring;
  talk: Wiring;
}

interface Remembered {
  id: string;
  step: number;
  time: string;
  kind: string;
  text: string;
  importance: number;
  source: string;
  evidence: string[];
  hearsay: boolean;
}

interface PlanItem {
  start: string;
  end: string;
  activity: string;
  where: string;
  parts: PlanItem[];
}

interface Visit {
  in_talk: boolean;
  node: string;
  read: string[];
  wrote: string[];
  asked: [string, string, string][];
}

interface Call {
  node: string;
  kind: string;
  model: string;
  prompt: string;
  messages: [string, string][] | null;
  reply: string;
  outcome: string;
  problem: string | null;
  prompt_tokens: number;
  completion_tokens: number;
  seconds: number;
}

interface Thought {
  step: number;
  passes: Visit[][];
  calls: Call[];
  state: Record<string, Record<string, unknown>>;
  plan: PlanItem[];
}

type Factor = "recency" | "importance" | "relevance";

interface Recall {
  weights: Record<Factor, number>;
  hits: ({ id: string; score: number; matches: boolean } & Record<Factor, number>)[];
}

interface Evidence {
  id: string;
  kind: string;
  resident: string | null;
  time: string;
  label: string;
  text: string;
  evidence: string[];
}

interface Why {
  links: Evidence[];
  nearest: string[];
  held: boolean | null;
  believes: boolean | null;
  judged_by: string | null;
}

interface Holder {
  resident: string;
  memory: string;
  time: string;
  source: string;
}

interface Found {
  text: string;
  kind: string;
  time: string;
  holders: Holder[];
}

interface Knower {
  name: string;
  step: number;
  source: string | null;
  memory: string;
}

interface Spread {
  name: string;
  statement: string;
  judged_by: string | null;
  judged_steps: number;
  knowers: Knower[];
  departed: (Knower & { left: number })[];
  believing: string[] | null;
  missing: string[];
  guests: string[] | null;
}

interface Usage {
  calls: number;
  prompt_tokens: number;
  completion_tokens: number;
  cost_usd: number | null;
  retries: number;
  errors: number;
  fallbacks: number;
}

interface Society {
  steps: number;
  ties: [string, string, number][];
  talks: [...string[], number][];
  topics: Spread[];
  usage: Usage;
  usage_by_question: Record<string, Usage>;
  fallbacks: { step: number; resident: string; kind: string; problem: string | null }[];
}

interface Answer {
  role?: string;
  question: string;
  answer: string;
  flags: string[];
  citations: { id: string; time: string; text: string; hearsay: boolean }[];
  mind: string;
  time: string;
}

interface Outcome {
  given: Intervention;
  state: "waiting" | "done" | "refused";
  reason: string | null;
  replies: Line[];
  id?: string;
}

interface Moment {
  step: number;
  kind: string;
  text: string;
  weight: number;
  who: string[];
  where: string | null;
  threads: string[];
  outcome?: Outcome;
  detail?: string;
}

interface Intention {
  what: string;
  person: string | null;
  place: string | null;
  day: string | null;
  start: string | null;
  memory: string;
  because: string[];
  change?: string;
  outcome?: string;
}

interface Tie {
  kind?: string;
  liking?: number;
  trust?: number;
  feeling: string;
  talks: number;
  last_talk: string | null;
}

interface Life {
  step: number;
  intentions: Intention[];
  closed: Intention[];
  ties: Record<string, Tie>;
  review?: string;
  decision: {
    on: string[];
    thought: string;
    choice: string;
    activity?: string;
    place?: string;
  } | null;
}

interface Origin {
  parent: string | null;
  step: number;
}

interface Fork {
  name: string;
  step: number;
}

interface Comparison {
  steps: number;
  figures: [string, number | null, number | null][];
  only_parent: Moment[];
  only_fork: Moment[];
  shared: number;
}

interface Wave {
  survey: string;
  ask: string;
  bounds: [number, number] | null;
  choices: string[] | null;
  is_ranking?: boolean;
  time: string;
  mind: string;
  answers: {
    resident: string;
    answer: number | string | null;
    reason: string | null;
    missing: string | null;
    because: [string, string][];
  }[];
}

/** Where the page gets a run from: a server, or a recording inside the page. */
interface Source {
  town(): Promise<Town>;
  status(): Promise<Status>;
  timeline(since: number): Promise<TimelineEntry[]>;
  story(since: number): Promise<Moment[]>;
  surveys(): Promise<Wave[]>;
  origin(): Promise<Origin | null>;
  comparison(): Promise<Comparison | null>;
  life(resident: string, since: number): Promise<Life[]>;
  frame(step: number): Promise<Frame>;
  profile(resident: string): Promise<Profile>;
  memories(resident: string, since: number): Promise<Remembered[]>;
  thought(resident: string, step: number): Promise<Thought | null>;
  recall(resident: string, step: number, query: string, daily: boolean): Promise<Recall>;
  why(resident: string, step: number, belief: string): Promise<Why>;
  evidence(memory: string): Promise<Why>;
  search(step: number, query: string): Promise<Found[]>;
  society(): Promise<Society>;
  screens(resident: string): Promise<FeedScreen[]>;
  cascades(): Promise<Cascade[]>;
  cascade(post: string): Promise<Told[]>;
}
