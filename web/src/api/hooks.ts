import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { type ApiError, call, type InputOf, type OperationName, type ResultOf } from "./client.ts";

export type Reading<Result> = UseQueryResult<Result, ApiError>;

interface ReadOptions {
  enabled?: boolean;
  /** Go on showing the last answer while the one for a new input loads. */
  keepPrevious?: boolean;
  /** For what can change without the store changing. */
  everyMs?: number;
}

/** An operation's result, read again whenever the store changes. */
export function useRead<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { enabled, keepPrevious, everyMs }: ReadOptions = {},
): Reading<ResultOf<Name>> {
  return useQuery<ResultOf<Name>, ApiError>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    enabled,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

/** An operation that changes something. Whether or not it succeeds, what is on screen is read again. */
export function useAct<Name extends OperationName>(
  name: Name,
): UseMutationResult<ResultOf<Name>, ApiError, InputOf<Name>> {
  const queries = useQueryClient();
  return useMutation<ResultOf<Name>, ApiError, InputOf<Name>>({
    mutationFn: (input) => call(name, input),
    onSettled: () => void queries.invalidateQueries(),
  });
}
