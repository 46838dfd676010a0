import * as z from 'zod';
import { InputError } from '../trace/input-error';
import { excerpt } from '../trace/wording';
import { BACKEND_TYPES, STORE_ID } from './connection';

// The page's security policy forbids the code that zod would generate.
z.config({ jitless: true });

const KEYS_GO_IN_HEADERS = 'keys go in "headers"';

/** Addresses and templates are shown in the page. */
const withoutKeys = z.string().refine((text) => !text.includes('${'), `must not read the environment: ${KEYS_GO_IN_HEADERS}`);

const address = withoutKeys
  .refine((text) => /^https?:\/\/[^{}/]+(?:\/|$)/i.test(text) && URL.canParse(text), {
    error: 'must be an address that starts with http:// or https://',
    abort: true,
  })
  .refine((text) => !new URL(text).username && !new URL(text).password, `must not hold a login: ${KEYS_GO_IN_HEADERS}`);

const baseAddress = address
  .refine((text) => !/[?#]/.test(text), `must not have a query or a fragment: ${KEYS_GO_IN_HEADERS}`)
  .transform((text) => text.replace(/\/+$/, ''));

const path = withoutKeys.regex(/^\/(?!\/)/, 'must start with /, since it follows "url"');
const holding = (text: z.ZodString, placeholder: string) => text.includes(placeholder, `must contain ${placeholder}`);
const headers = z.record(z.string().regex(/^[\w-]+$/), z.string()).optional();
const field = z.string().optional();

/** What a generic source's list, and each run in it, may hold under names of its own. */
const PAGE_KEYS = ['runs', 'cursor'] as const;
const ROW_KEYS = ['id', 'name', 'service', 'start', 'durationMs', 'spanCount', 'errorCount', 'agents', 'status'] as const;
export type ListField = (typeof PAGE_KEYS | typeof ROW_KEYS)[number];

const generic = {
  trace: holding(path, '{id}').optional(),
  list: path.optional(),
  link: holding(withoutKeys, '{id}').optional(),
  fields: z.strictObject(Object.fromEntries([...PAGE_KEYS, ...ROW_KEYS].map((name) => [name, field]))).optional(),
};

const source = z
  .strictObject({
    type: z.enum(BACKEND_TYPES, `must be one of ${BACKEND_TYPES.join(', ')}`),
    url: baseAddress,
    ui: baseAddress.optional(),
    project: z.string().optional(),
    headers,
    timeoutSeconds: z.number().positive().max(300).optional(),
    ...generic,
  })
  .superRefine((fields, context) => {
    if (fields.type === 'generic' && !fields.trace)
      context.addIssue({ code: 'custom', path: ['trace'], message: 'is needed, such as /traces/{id}' });
    for (const key of Object.keys(generic))
      if (fields.type !== 'generic' && key in fields)
        context.addIssue({ code: 'custom', path: [key], message: 'is only for the type generic' });
  });

const payloadStore = z
  .strictObject({
    url: holding(address, '{key}').optional(),
    folder: z.string().optional(),
    prefix: z.string().optional(),
    headers,
  })
  .refine(({ url, folder }) => !url !== !folder, 'needs either "url" or "folder"');

const sourceName = z
  .string()
  .regex(/^\w[\w.-]*$/, 'must be a name made of letters, digits, _, . and -')
  .refine((name) => name !== STORE_ID, 'is the name of the built-in store');

/** The config file. Each feature has a section of its own. */
const config = z.strictObject({
  sources: z.record(sourceName, source).default({}),
  payloads: z.array(payloadStore).default([]),
  model: z
    .strictObject({ url: z.string(), name: field, keyEnv: field, timeoutSeconds: z.number().positive().max(300).optional() })
    .optional(),
});

export type Config = z.output<typeof config>;

export type PayloadStore = z.output<typeof payloadStore>;

const problemOf = (issue: z.core.$ZodIssue) =>
  [issue.path.join('.'), (issue.code === 'invalid_key' ? issue.issues[0]! : issue).message].filter(Boolean).join(': ');

/** `origin` is how messages refer to the file or the flag. They quote no value, since any may be a key. */
export function checkConfig(value: unknown, origin: string): Config {
  const { data, error } = config.safeParse(value);
  if (data) return data;
  throw new InputError(
    `${origin} is not valid. ${excerpt(error.issues.map(problemOf).join('; '), 600)}.`,
    'Correct it; docs/sources.md lists the settings.',
  );
}

export function parseConfig(text: string, origin: string): Config {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new InputError(`${origin} is not valid JSON${where}.`, 'Repair it. JSON allows no comments and no trailing commas.');
  }
  return checkConfig(value, origin);
}

/** The settings that a type and one address stand for. A generic source's address is that of a trace, with `{id}` in it. */
export function quickSource(type: string, url: string): object {
  const [, origin, trace] = (type === 'generic' && /^(https?:\/\/[^/]+)(\/.*)$/i.exec(url)) || [];
  return origin ? { type, url: origin, trace } : { type, url };
}

/** A source as a form describes it. A fault is told by the form's field, since the reader has no config file in view. */
export function formSource(name: string, type: string, url: string): Config['sources'][string] {
  const { data, error } = config.safeParse({ sources: { [name]: quickSource(type, url) } });
  if (data) return data.sources[name]!;
  const issue = error.issues[0]!;
  const [said] = (issue.code === 'invalid_key' ? issue.issues[0]! : issue).message.split(`: ${KEYS_GO_IN_HEADERS}`);
  const subject = issue.path.length > 2 ? 'The address' : 'The name';
  const fault = issue.path[2] === 'trace' ? 'must hold {id} where a trace’s id goes, as in https://host/traces/{id}' : said!;
  throw new InputError(`${subject} ${fault}.`, 'Correct it, and try again.');
}
