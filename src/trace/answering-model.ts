import type { Span } from './span';

/** The model that the provider says answered. Behind an alias it can change while the request stays the same. */
export const answeringModel = ({ attributes }: Span): string | undefined =>
  attributes.text('gen_ai.response.model') ?? attributes.text('ai.response.model');
