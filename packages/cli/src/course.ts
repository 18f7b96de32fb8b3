import type { Command } from 'commander';

export function addCourse(program: Command): void {
  void program;
}
