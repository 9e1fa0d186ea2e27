import { posix } from 'node:path';

/** Whether a line holds a path in quotation marks that leads to the module. A script that is started counts too. */
export function quotesPathTo(module: string, user: string, line: string, fromFolder = false): boolean {
  return [...line.matchAll(/['"]([^'"\s]*\/[^'"\s]*)['"]/g)].some(([, specifier = '']) => {
    const isModule = (target: string): boolean =>
      specifier.startsWith('.') || fromFolder
        ? posix.join(posix.dirname(user), target) === module
        : /^[@~#]/.test(target) && module.endsWith(target.replace(/^[^/]*/, ''));
    return [specifier, specifier.replace(/(\/index)?(\.[a-z]+)?$/, '')].some(isModule);
  });
}
