// A function with three outcomes, of which the tests reach one.
const body = `
  if (grams <= 0) {
    const why = 'grams';
    throw new Error(why);
  }
  if (grams > 500)
    return 900;
  // The usual rate.
  return 400;
`;

export const ship = (ending: string) =>
  ending === 'js'
    ? { 'src/ship.js': `exports.shipping = (grams) => {${body}};\n`, 'src/unused.js': 'exports.a = 1;\n' }
    : {
        [`src/ship.${ending}`]: `export function shipping(grams${ending === 'ts' ? ': number' : ''}) {${body}}\n`,
        [`src/unused.${ending}`]: 'export const a = 1;\n',
      };

export function shipTest(ending: string, style: string) {
  const load = (name, from) =>
    ending === 'js' ? `const { ${name} } = require('${from}');\n` : `import { ${name} } from '${from}';\n`;
  const head = (style === 'node' ? load('it', 'node:test') : '') + load('shipping', `../src/ship.${ending}`);
  return { [`test/ship.test.${ending}`]: `${head}it('ships', () => { shipping(100); });\n` };
}

export const python = (environment: string) => ({
  'ship.py':
    'def shipping(grams):\n    """In cents."""\n    if grams <= 0:\n        raise ValueError("grams")\n    elif grams > 500:\n        return 900\n    return 400\n',
  'tool.py': 'import sys\nif sys.argv[1:]:\n    print(1)\nelse:\n    print(2)\n',
  'test_ship.py': `import ast, os, subprocess, sys\nfrom ship import shipping\n\ndef test_ships():\n    assert sys.gettrace() is None or "COV" in os.environ\n    assert not hasattr(ast.parse("a").body[0].value.ctx, "lineno")\n    assert shipping(100) and shipping.__doc__\n    subprocess.run([sys.executable, "tool.py", "a"], check=True, env=${environment})\n`,
});
