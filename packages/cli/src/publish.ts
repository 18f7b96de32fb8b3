import type { Command } from 'commander';

export function addPublish(program: Command): void {
  void program;
}
