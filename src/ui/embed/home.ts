import { createContext, use } from 'react';

/** Where the viewer lives. Only the app has pages besides the run's, or reaches backends and models. */
export type Home = 'app' | 'offline' | 'embedded';

export const HomeContext = createContext<Home>('app');
export const useHome = (): Home => use(HomeContext);
