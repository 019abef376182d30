import type { Json, JsonObject } from '../../schema/json';

export type SettingPath = readonly (string | number)[];

/** Sets one value, or adds one item to a list. */
export type Change = { path: SettingPath; set: Json } | { path: SettingPath; add: Json };

/** Changes to a JSON or TOML file that is the user's, or the whole text of a file that is ours. */
export type FilePlan = { path: string; changes: Change[] } | { path: string; text: string };

export interface Plan {
  files: FilePlan[];
  /** What the user should know. */
  notes: string[];
  /** What only the user may do, such as approving hooks or editing a shell profile. */
  steps: string[];
  /** Why Turntree gets less than it could, though the user may want it so. */
  warnings: string[];
  /** What keeps data from arriving, each with its fix. */
  problems: string[];
}

export interface Machine {
  home: string;
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
}

/** What an agent is to be connected to, and how. */
export interface Target extends Machine {
  /** The project's root, with `--scope project`. */
  project?: string;
  endpoint: string;
  /** False with `--capture minimal`. */
  sendsContent: boolean;
  /** It may be written only to a file outside the project. */
  token?: string;
  /** The user and the team, as OTLP resource attributes. */
  attributes: Record<string, string>;
  /** The hook's program and arguments. */
  command: string[];
  /** Our module for agents that load plugins. It exports `startPlugin(command, input)`. */
  pluginModule: string;
  /** Our own folder, which only the user can read. */
  privateFolder: string;
  /** Whether an export to another collector may be taken over. */
  replaceExport: boolean;
  /** A settings file as it would be without Turntree. It is empty if there is no such file. */
  read(path: string): JsonObject;
  exists(path: string): boolean;
}

/** Connects one vendor's agent. It only plans: `client/install/` reads and writes the files. */
export interface Setup {
  id: string;
  label: string;
  /** The agent is on this machine if this folder is, or if `program` is on the PATH. */
  folder(machine: Machine): string;
  program: string;
  plan(target: Target): Plan;
}

export function emptyPlan(): Plan {
  return { files: [], notes: [], steps: [], warnings: [], problems: [] };
}

export function setEach(parent: SettingPath, values: JsonObject): Change[] {
  return Object.entries(values).flatMap(([key, set]) => (set === undefined ? [] : [{ path: [...parent, key], set }]));
}
