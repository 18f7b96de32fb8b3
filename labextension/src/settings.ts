/** The user's settings. schema/plugin.json describes them and gives the defaults. */
export interface Settings {
  firstCell: string;
  spectrumMethod: 'bayesianAr' | 'welch' | 'multitaper';
  level: number;
  addExplorer: boolean;
  runAtOnce: boolean;
  publishFolder: string;
}
