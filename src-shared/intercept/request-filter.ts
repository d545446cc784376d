// A rule's `when`: the log's filter language, applied to one request before anything has come of it.
import { compileFilter } from '../filter/compile';
import { filterProblem, parseFilter } from '../filter/parse';
import type { Subject } from '../filter/subject';

export interface RequestFacts {
  method: string;
  name: string;
  /** As JSON text. */
  id: string;
  size: number;
  /** Milliseconds since the tap or mock began. */
  time: number;
  text: string;
}

class UnknowableError extends Error {}

function unknowable(term: string): never {
  throw new UnknowableError(
    `${term} cannot be known from a host’s request. Use method, name, id, size, time or text to search for.`,
  );
}

/** `finder` gives the test for a piece of free text. Throws for a query that `whenProblem` refuses. */
export function compileWhen(
  query: string,
  finder: (text: string) => (payload: string) => boolean,
): (request: RequestFacts) => boolean {
  let current: RequestFacts;
  const subject: Subject = {
    text: (field, accepts) => () => current[field] !== '' && accepts(current[field]),
    number: (field) => (field === 'size' || field === 'time' ? () => current[field] : unknowable(field)),
    trait: (trait) => (trait === 'request' ? () => true : unknowable(`is:${trait}`)),
    from: (side) => (side === 'client' ? () => true : unknowable('from:server')),
    contains(text) {
      const isIn = finder(text);
      return () => isIn(current.text);
    },
  };
  const test = compileFilter(parseFilter(query), subject);
  return (request) => {
    current = request;
    return test(0);
  };
}

export function whenProblem(query: string): string | undefined {
  const problem = filterProblem(query);
  if (problem) return problem;
  if (parseFilter(query).length === 0) return 'It is empty. For every request, write is:request.';
  try {
    compileWhen(query, () => () => false);
    return undefined;
  } catch (error) {
    if (error instanceof UnknowableError) return error.message;
    throw error;
  }
}
