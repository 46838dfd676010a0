import type { Client } from './client';

export interface Project {
  id: string;
  name: string;
}

/** The project with that name or id, or the first one if none is asked for. */
export function chosenProject(
  client: Client,
  projects: Project[],
  wanted: string | undefined,
  kind = 'project',
): Project | undefined {
  if (wanted === undefined) return projects[0];
  const project = projects.find(({ name }) => name === wanted) ?? projects.find(({ id }) => id === wanted);
  if (!project) throw client.failures.unknownGroup(kind, wanted);
  return project;
}

/** The ids of the projects in which to look for a bare trace id, the configured one first. */
export function searchOrder({ connection }: Client, projects: Project[]): string[] {
  const isConfigured = ({ id, name }: Project) => Number([id, name].includes(connection.project ?? ''));
  return projects.toSorted((a, b) => isConfigured(b) - isConfigured(a)).map(({ id }) => id);
}
