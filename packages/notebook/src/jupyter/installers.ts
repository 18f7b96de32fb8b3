// The programs that can fill a private environment. They are kept from writing outside Bochner's own folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { homeFolder } from '@bochner/numerics/node';
import which from 'which';

/** One thing to install, as each installer names it. */
export interface Requirement {
  conda: string[];
  pip: string[];
}

export interface Installer {
  name: string;
  install(folder: string, requirements: Requirement[]): Promise<void>;
}

async function run(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  const [code] = await once(spawn(command, args, { env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] }), 'exit');
  if (code !== 0) throw new Error(`"${[command, ...args].join(' ')}" failed.`);
}

export function programIn(folder: string, name: string): string {
  return process.platform === 'win32' ? join(folder, 'Scripts', `${name}.exe`) : join(folder, 'bin', name);
}

function conda(command: string): Installer {
  const own = join(homeFolder(), 'conda');
  // They all list their environments in the user's home, so they get another, but keep the user's mirrors and proxies.
  const settings = Object.entries({ CONDARC: '.condarc', MAMBARC: '.mambarc' })
    .map(([variable, name]) => [variable, process.env[variable] ?? join(homedir(), name)])
    .filter(([, file]) => existsSync(file));
  const env = {
    ...Object.fromEntries(settings),
    HOME: own,
    USERPROFILE: own,
    XDG_CACHE_HOME: own,
    MAMBA_ROOT_PREFIX: own,
    CONDA_PKGS_DIRS: join(own, 'pkgs'),
  };
  return {
    name: command,
    install(folder, requirements) {
      const action = existsSync(join(folder, 'conda-meta')) ? 'install' : 'create';
      return run(
        command,
        [
          action,
          '--yes',
          '--quiet',
          '--prefix',
          folder,
          '--override-channels',
          '--channel',
          'conda-forge',
          ...requirements.flatMap(({ conda }) => conda),
        ],
        env,
      );
    },
  };
}

function pip(python: string): Installer {
  return {
    name: python,
    async install(folder, requirements) {
      if (!existsSync(programIn(folder, 'pip'))) await run(python, ['-m', 'venv', folder], {});
      await run(
        programIn(folder, 'python'),
        ['-m', 'pip', 'install', '--quiet', '--no-cache-dir', ...requirements.flatMap(({ pip }) => pip)],
        {},
      );
    },
  };
}

/** The best installer on this machine that can add to `folder`. */
export function findInstaller(folder: string): Installer | undefined {
  const first = (names: string[]): string | undefined => names.find((name) => which.sync(name, { nothrow: true }));
  const manager = existsSync(join(folder, 'pyvenv.cfg')) ? undefined : first(['micromamba', 'mamba', 'conda']);
  const python = existsSync(join(folder, 'conda-meta')) ? undefined : first(['python3', 'python']);
  return manager ? conda(manager) : python ? pip(python) : undefined;
}
