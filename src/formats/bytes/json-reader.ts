import { JsonFault, JsonParser, PADDING } from '../../json/parser';
import { plural } from '../../trace/wording';
import { ByteLog, concat } from './byte-log';
import type { ByteReader, SpanSink } from '../format';
import { JsonRecords } from './json-records';
import { Lines } from './lines';
import { brokenJson, noSpans, tooDeep, type BrokenPlace } from '../unreadable';

/** Chunks are gathered to this size before they are read. */
const BATCH_BYTES = 256 * 1024;
const SEAM_BYTES = 2048;
/** After this many faults with no span at all, the input is not a trace with some bad lines. */
const MAX_FRUITLESS_FAULTS = 1000;
const LINES_NAMED = 10;
/** What a program that escapes its line ends once too often writes between its records. */
const ESCAPED_BREAK = /^\\[nr]$/;

/** Reads one JSON document, JSON Lines, or any series of documents. After a broken line it carries on with the next. */
export class JsonReader implements ByteReader {
  private readonly log = new ByteLog();
  private readonly lines = new Lines(this.log);
  private readonly records: JsonRecords;
  private readonly broken: BrokenPlace[] = [];
  private parser: JsonParser;
  /** The first byte of the log that the parser has not used. */
  private position = 0;
  private seamBytes = SEAM_BYTES;
  private dueAt = BATCH_BYTES;
  /** After a fault: where to look for the next document. */
  private skipFrom: number | undefined;

  constructor(
    private readonly name: string,
    private readonly sink: SpanSink,
  ) {
    this.records = new JsonRecords(this.log, sink, () => this.parser);
    this.parser = new JsonParser(this.records);
  }

  write(chunk: Uint8Array): void {
    this.log.append(chunk);
    if (this.log.length >= this.dueAt) this.read(false);
  }

  flush(): void {
    this.read(false);
  }

  end(): void {
    this.read(true);
    this.records.finishInput();
    const [first] = this.broken;
    const { spanCount, wholeDocuments, firstDocument } = this.records;
    if (first && (spanCount === 0 || wholeDocuments === 0)) throw brokenJson(this.name, first, this.head());
    if (spanCount === 0) throw noSpans(this.name, firstDocument);
    if (!first) return;
    const named = this.broken.slice(0, LINES_NAMED).map(({ line }) => line);
    const more = this.broken.length > named.length ? ` and ${plural(this.broken.length - named.length, 'more', 'more')}` : '';
    const message = `In ${this.name}, ${named.length > 1 ? 'lines' : 'line'} ${named.join(', ')}${more} could not be read whole: ${first.isCut ? 'it is cut off' : first.problem}. The rest is shown, so spans may be missing.`;
    this.sink.notice({ type: 'unreadable-line', spanIds: [], message }, first.endsInput);
  }

  private head(): string {
    return this.log.text(0, 2048);
  }

  private read(isLast: boolean): void {
    for (let isAtEnd = false; !isAtEnd && this.skipToDocument();) {
      const { log, position, seamBytes } = this;
      // Chunks are read where they lie. Only the seam between two, and the end, are copied.
      const chunk = log.restOfChunk(position);
      const isInPlace = chunk.length > seamBytes;
      isAtEnd = !isInPlace && position + 2 * seamBytes >= log.length;
      const block = isInPlace ? chunk : concat(log.slices(position, position + 2 * seamBytes), isAtEnd ? PADDING : 0);
      try {
        const used = this.parser.read(block, position, isLast && isAtEnd);
        this.position += used;
        // A token longer than the block needs a longer one.
        this.seamBytes = used > 0 ? SEAM_BYTES : Math.max(seamBytes, block.length);
      } catch (fault) {
        if (!(fault instanceof JsonFault)) throw fault;
        this.recover(fault);
        isAtEnd = false;
      }
    }
    // Such a token is scanned again each time, so wait until there is twice as much.
    this.dueAt = this.log.length + Math.max(BATCH_BYTES, this.log.length - this.position);
  }

  /** Whether there is anything to read yet. */
  private skipToDocument(): boolean {
    if (this.skipFrom === undefined) return true;
    const next = this.lines.nextDocument(this.skipFrom);
    this.skipFrom = next === undefined ? Math.max(this.skipFrom, this.log.length - 1) : undefined;
    this.position = next ?? this.log.length;
    return next !== undefined;
  }

  private recover(fault: JsonFault): void {
    const { documentStart } = this.parser;
    this.parser = new JsonParser(this.records);
    if (fault.offset === documentStart && ESCAPED_BREAK.test(this.log.text(documentStart, documentStart + 2))) {
      this.position = documentStart + 2;
      return;
    }
    const began = this.lines.placeOf(documentStart);
    const place = this.lines.placeOf(fault.offset);
    if (fault.reason === 'nesting') throw tooDeep(this.name, place.line);
    // A line cut between two tokens swallows the next one, and the fault shows a little later.
    const nextDocument = this.lines.nextDocument(documentStart) ?? Infinity;
    const swallowed =
      nextDocument <= fault.offset &&
      (this.lines.nextDocument(nextDocument) ?? Infinity) >= fault.offset &&
      this.isOneLine(documentStart, nextDocument);
    const isCut = swallowed || fault.reason === 'cut' || this.log.text(fault.offset, fault.offset + 1).trim() === '';
    this.broken.push({ ...(swallowed ? began : place), isCut, endsInput: fault.reason === 'cut', problem: fault.message });
    if (this.records.isFruitless && this.broken.length > MAX_FRUITLESS_FAULTS)
      throw brokenJson(this.name, this.broken[0]!, this.head());
    this.skipFrom = swallowed ? documentStart : Math.max(documentStart, fault.offset - 1);
    this.records.finishDocument();
  }

  /** Whether `[start, end)` is one line of JSON Lines, and not the opening of an indented document. */
  private isOneLine(start: number, end: number): boolean {
    return !this.log
      .text(start, Math.min(end, start + 4096))
      .trim()
      .includes('\n');
  }
}
