import type { StaticChecks } from '../toolchain';

export const staticChecks: StaticChecks = {
  async declared({ files, read }) {
    const manifest = await read('Cargo.toml');
    const isDeclared =
      /^\[(workspace\.)?lints\.clippy]/m.test(manifest) ||
      files.some((file) => /^\.?clippy\.toml$/.test(file));
    return manifest !== '' && isDeclared ? [{ command: 'cargo clippy --workspace' }] : [];
  },
  writers: [/^(rustfmt|cargo( \+\S+)? fmt)(?!.*--check)/, /^cargo( \+\S+)? fix( |$)/],
};
