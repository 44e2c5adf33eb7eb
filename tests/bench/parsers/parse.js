// TypeScript's parser, and for plain JavaScript also V8's, which knows the early errors.
const crypto = require('crypto');
const fs = require('fs');
const ts = require('typescript');
const vm = require('vm');

function compileInV8(text) {
  try {
    vm.compileFunction(text.replace(/^\uFEFF?#!.*/, ''));
  } catch {
    new vm.SourceTextModule(text);
  }
}

function digest(path) {
  const text = fs.readFileSync(path, 'utf8');
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  if (file.parseDiagnostics.length) throw new Error(JSON.stringify(file.parseDiagnostics[0].messageText));
  if (/\.[cm]?js$/.test(path)) compileInV8(text);
  const parts = [];
  (function visit(node) {
    parts.push(node.kind, node === file ? '' : node.text);
    ts.forEachChild(node, visit);
    parts.push(')');
  })(file);
  return crypto.createHash('sha1').update(parts.join(' ')).digest('hex');
}

for (const path of fs.readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
  try {
    console.log('ok', digest(path));
  } catch (error) {
    console.log('error', error.message.split('\n')[0]);
  }
}
