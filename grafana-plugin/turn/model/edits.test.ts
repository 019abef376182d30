import { EXCERPT_LENGTH } from '../../../schema/api';
import { tellingArgument } from './arguments';
import { diffOf } from './edits';

const marks = { added: '+', removed: '-', same: ' ', heading: '#' };
const diff = (input, writesFile = true) =>
  diffOf(typeof input === 'string' ? input : JSON.stringify(input), writesFile).map(
    (line) => marks[line.change] + line.text,
  );
const patch = '*** Begin Patch\n*** Update File: a.js\n-old\n+new\n*** End Patch';

test.each([
  [{ old_string: 'a\nb', new_string: 'a\nc' }, [' a', '-b', '+c']],
  [{ oldString: 'a', newString: '' }, ['-a']],
  [
    {
      edits: [
        { old_string: 'a', new_string: 'b' },
        { old_string: '', new_string: 'c' },
      ],
    },
    ['-a', '+b', '#⋯', '+c'],
  ],
  [{ file_path: 'a', content: 'x\r\ny\r\n' }, ['+x', '+y']],
  [patch, ['#*** Update File: a.js', '-old', '+new']],
  [{ command: patch }, ['#*** Update File: a.js', '-old', '+new']],
  [{ command: 'ls' }, []],
])('the edit %j reads as a diff', (input, lines) => {
  expect(diff(input)).toEqual(lines);
});

test('content is no edit unless the call writes a file', () => {
  expect(diff({ content: 'a note' }, false)).toEqual([]);
});

test.each([
  ['{"description":"Run tests","command":"npm test"}', 'npm test'],
  ['{"command":["bash","-lc","ls"]}', 'bash -lc ls'],
  ['{"limit":3,"topic":"tax"}', 'tax'],
  ['{"timeout_ms":15000}', '{"timeout_ms":15000}'],
  ['{}', ''],
  ['[ -f a ] && cat a', '[ -f a ] && cat a'],
  [JSON.stringify({ file_path: 'a.js', content: 'x'.repeat(9000) }).slice(0, EXCERPT_LENGTH), 'a.js'],
])('a row takes the telling argument from input %#', (input, argument) => {
  expect(tellingArgument(input)).toBe(argument);
});
