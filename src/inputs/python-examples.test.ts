import { test } from 'vitest';
import { checkExample, PYTHON_EXAMPLES } from '../testing/python-examples';
import { open } from './api';

test.each(PYTHON_EXAMPLES)('the recording of $name shows what the example did', async (example) =>
  checkExample(example, await open(example.recording)),
);
