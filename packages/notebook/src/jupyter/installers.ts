// The programs that can fill a private environment. They are kept from writing outside Bochner's own folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, parse } from 'node:path';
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
  if (process.platform !== 'win32') return join(folder, 'bin', name);
  // conda keeps Python itself at the top.
  return existsSync(join(folder, `${name}.exe`)) ? join(folder, `${name}.exe`) : join(folder, 'Scripts', `${name}.exe`);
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
    name: parse(command).name,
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
    name: 'pip',
    async install(folder, requirements) {
      if (!existsSync(programIn(folder, 'pip'))) await run(python, ['-m', 'venv', folder], {});
      // A user's own setting of --user would fail in a virtual environment.
      await run(
        programIn(folder, 'python'),
        ['-m', 'pip', 'install', '--quiet', '--no-cache-dir', ...requirements.flatMap(({ pip }) => pip)],
        { PIP_USER: '0', PIP_DISABLE_PIP_VERSION_CHECK: '1' },
      );
    },
  };
}

/** Windows starts no .bat file without a shell. */
function programsNamed(...names: (string | undefined)[]): string[] {
  return names.flatMap((name) => (name && which.sync(name, { all: true, nothrow: true, pathExt: '.EXE' })) || []);
}

/** Debian's Python lacks ensurepip at first, and that of a new Mac or Windows is only a stub. */
function canMakeVenv(python: string): boolean {
  return spawnSync(python, ['-c', 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 9))']).status === 0;
}

/** The best installer on this machine that can add to `folder`. */
export function findInstaller(folder: string): Installer | undefined {
  if (existsSync(join(folder, 'pyvenv.cfg'))) return pip(programIn(folder, 'python'));
  // These are often shell functions, whose programs only the variables name.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  const [manager] = programsNamed('micromamba', 'mamba', MAMBA_EXE, 'conda', CONDA_EXE);
  if (manager) return conda(manager);
  const python = !existsSync(join(folder, 'conda-meta')) && programsNamed('python3', 'python', 'py').find(canMakeVenv);
  return python ? pip(python) : undefined;
}
