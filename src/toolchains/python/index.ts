import type { Toolchain } from '../toolchain';
import { dependencies } from './dependencies';
import { doctests } from './doctests';
import { syntax } from './syntax';

export const python: Toolchain = {
  files: {
    source: ['py', 'pyi', 'pyx'],
    builds: [
      { from: /\.py$/, to: /\.(whl|egg|pyz|pex)$|(^|\/)build\/lib[^/]*\/.*\.py$/ },
      { from: /\.proto$/, to: /_pb2(_grpc)?\.py$/ },
    ],
  },
  syntax,
  inlineTests: doctests,
  dependencies,
};
