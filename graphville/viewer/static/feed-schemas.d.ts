// What the API answers about feeds, as in feed_schemas.py.

interface ShownPost {
  id: string;
  original: string;
  author: string;
  reposter: string | null;
  answers: [string, string, string] | null;
  text: string;
  likes: number;
  dislikes: number;
  label: string | null;
  did: [string, string | null][];
}

/** `Screen` is the browser's. */
interface FeedScreen {
  step: number;
  feed: string;
  ranking: string;
  posts: ShownPost[];
  thought: string | null;
  wrote: [string, string][];
}

interface Growth {
  step: number;
  size: number;
  depth: number;
  breadth: number;
  reached_by_feed: number;
  reached_by_mouth: number;
}

interface Cascade {
  id: string;
  feed: string;
  author: string;
  text: string;
  growth: Growth[];
}

interface Told {
  id: string;
  under: string | null;
  step: number;
  author: string;
  form: string;
  text: string;
  heard: [string, number][];
}
