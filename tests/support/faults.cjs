// Loaded into a built collector with `--require`. It adds faults that no input can cause, each set off by a word.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- `--require` takes only CommonJS
const Module = require('node:module');

globalThis.withFaults = (adapter) => ({
  ...adapter,
  extract(record, keep) {
    if (JSON.stringify(record.attributes).includes('unextractable')) throw new Error('A fault in extract.');
    if (JSON.stringify(record.attributes).includes('thread-ending')) process.exit(1);
    return adapter.extract(record, keep);
  },
  observe(facts) {
    if (facts.some(({ key }) => key.includes('unobservable'))) throw new Error('A fault in observe.');
    return adapter.observe(facts);
  },
});

/** A query for the word sleeps in the engine until its time limit. */
function slowDown({ Session }) {
  const { queryAsync } = Session.prototype;
  const endless = 'SELECT sum(sleepEachRow(0.1)) FROM system.numbers SETTINGS max_block_size = 1';
  Session.prototype.queryAsync = function (sql, ...rest) {
    if (!sql.includes('endlessly')) return queryAsync.call(this, sql, ...rest);
    console.log('A slow query has started.');
    return queryAsync.call(this, `${sql}; ${endless}`, ...rest);
  };
}

const compile = Module.prototype._compile;
Module.prototype._compile = function (source, file, ...rest) {
  const faulty = file.includes('node_modules')
    ? source
    : source
        .replace(/\bADAPTERS = (\[.*\]);/, 'ADAPTERS = $1.map(withFaults);')
        .replace(/\bMAX_SESSION_FACTS = \w+/, 'MAX_SESSION_FACTS = 1000');
  const result = compile.call(this, faulty, file, ...rest);
  if (/chdb[\\/]index\.js$/.test(file)) slowDown(this.exports);
  return result;
};
