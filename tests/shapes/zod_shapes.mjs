// Types as Zod's users write them. It is run as pydantic_shapes.py is, with MODULES for Zod's place.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const { z } = createRequire(resolve(process.env.MODULES, 'package.json'))('zod');

const action = z.discriminatedUnion('type', [
  z.object({ type: z.literal('click'), selector: z.string() }),
  z.object({ type: z.literal('type'), selector: z.string(), text: z.string() }),
  z.object({ type: z.literal('wait'), seconds: z.number().positive() }),
]);
const comment = z.object({ author: z.string(), text: z.string(), get replies() { return z.array(comment); } });
const expression = z.lazy(() => z.union([
  z.object({ value: z.number() }),
  z.object({ op: z.enum(['add', 'multiply']), left: expression, right: expression }),
]));

const shapes = {
  review: [z.object({ sentiment: z.enum(['positive', 'neutral', 'negative']), stars: z.int().min(1).max(5), summary: z.string().describe('One sentence') }),
    'Rate this review: "Great kettle, but the lid rattles."'],
  rows: [z.array(z.object({ title: z.string(), author: z.string(), year: z.int(), translated: z.boolean() })), 'List ten classic novels.'],
  findings: [z.object({ findings: z.array(z.object({ line: z.int(), severity: z.enum(['low', 'high']), issue: z.string(), fix: z.string().optional() })) }),
    'Review this shell script: cd $1; cat *.log | grep "a|b" > out; rm -rf $TMP/*'],
  empty: [z.object({ people: z.array(z.object({ name: z.string(), role: z.string() })) }), 'List the people in this text: "It rained all day."'],
  nullable: [z.object({ name: z.string(), phone: z.string().nullable(), fax: z.string().optional(), vat: z.string().nullish() }),
    'Describe Okapi Ltd, of which only the phone is known: +44 20 7946 0000.'],
  dates: [z.object({ day: z.iso.date(), starts: z.iso.time(), created: z.iso.datetime(), lasts: z.iso.duration() }), 'Invent a concert.'],
  offsets: [z.array(z.object({ flight: z.string(), leaves: z.iso.datetime({ offset: true }), lands: z.iso.datetime({ local: true }) })), 'Invent four flights from Tokyo.'],
  contact: [z.object({ id: z.uuid(), email: z.email(), site: z.url(), host: z.ipv4() }), "Invent a supplier's account."],
  regex: [z.object({ colour: z.string().regex(/^#[0-9a-f]{6}$/), slug: z.string().regex(/^[\w-]+$/), version: z.string().regex(/^\d+\.\d+$/) }),
    'Name a dark blue theme, at version one point ten.'],
  affixes: [z.object({ branch: z.string().startsWith('fix/').endsWith('-v2'), code: z.string().length(3).uppercase() }), 'Name a branch for a login fault, and a project code.'],
  numbers: [z.object({ price: z.number().multipleOf(0.05), change: z.number().negative(), count: z.int().nonnegative() }), 'Invent a discounted product.'],
  tuple: [z.object({ place: z.tuple([z.number(), z.number()]), command: z.tuple([z.string()], z.int()) }), "Give Lima's coordinates, and a command that kills three processes by number."],
  'mixed-tuple': [z.object({ result: z.tuple([z.boolean(), z.object({ code: z.int(), reason: z.string() })]) }), 'Report a failed HTTP request.'],
  tagged: [z.object({ next: action, why: z.string() }), 'Choose the first step of logging in to a website.'],
  'tagged-list': [z.array(action), 'Give six steps that log in to a website.'],
  'root-union': [z.union([z.object({ ok: z.literal(true), value: z.number() }), z.object({ ok: z.literal(false), error: z.string() })]), 'Divide 7 by 0.'],
  record: [z.record(z.string(), z.number()), 'Give the areas of five US states, New York among them, in square kilometres.'],
  'enum-record': [z.object({ hours: z.record(z.enum(['mon', 'tue', 'wed']), z.array(z.int())) }), 'Give the hours at which a ferry leaves. None does on Tuesday.'],
  intersection: [z.intersection(z.looseObject({ name: z.string() }), z.looseObject({ zip: z.string(), floors: z.int() })), 'Describe a building in Berlin, 10115.'],
  catchall: [z.object({ total: z.int() }).catchall(z.int()), 'Count the fruit, by kind too: apple, pear, apple.'],
  thread: [comment, 'Invent a short thread about tabs and spaces, with nested replies.'],
  expression: [z.object({ formula: expression }), 'Parse (2 + 3) * 4.'],
  sized: [z.object({ question: z.string(), options: z.array(z.string()).length(4), correct: z.literal([0, 1, 2, 3]) }), 'Write a quiz question about large numbers.'],
  email: [z.object({ subject: z.string(), body: z.string(), urgent: z.boolean().default(false) }), 'Write an email of three paragraphs that postpones a launch.'],
  json: [z.object({ file: z.string(), content: z.json() }), 'Give a small tsconfig.json.'],
};

const each = (object, change) => Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

console.log(JSON.stringify(process.argv[2] === 'check'
  ? each(JSON.parse(readFileSync(0, 'utf8')), (text, name) => shapes[name][0].safeParse(JSON.parse(text)).error?.message ?? null)
  : each(shapes, ([type, task]) => ({ schema: z.toJSONSchema(type), task }))));
