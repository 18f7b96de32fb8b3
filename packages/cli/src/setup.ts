import type { Command } from 'commander';

export function addSetup(program: Command): void {
  void program;
}
