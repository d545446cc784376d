import { RawJson } from '@shared/json/exact';
import { asArray, asObject, dig, type JsonObject } from '@shared/json/values';
import type { Message } from '@shared/messages';
import { META } from '@shared/protocol-versions';
import { frameOf, SUBSCRIPTION_PATHS, swapped } from '../frames';
import type { Outlet } from '../listen/responder';

const LIST_CHANGED = /^notifications\/(\w+)\/list_changed$/;

/** The `subscriptions/listen` streams that a modern host has open at a mock. */
export class Subscriptions {
  /** By the id of the request. */
  private readonly filters = new Map<string, JsonObject>();

  constructor(private readonly host: Outlet) {}

  open({ id = '', value }: Message): void {
    const notifications = asObject(dig(value, 'params', 'notifications'));
    this.filters.set(id, notifications);
    const params = { notifications, _meta: { [META.subscriptionId]: new RawJson(id) } };
    this.host.send(frameOf({ method: 'notifications/subscriptions/acknowledged', params }), id);
  }

  close(id: string): void {
    this.filters.delete(id);
  }

  /** Sends a recorded notification on each stream that asked for it, under that stream's id. */
  publish(frame: Buffer, notification: Message): void {
    for (const [id, filter] of this.filters)
      if (asksFor(filter, notification))
        this.host.send(swapped(frame, [[SUBSCRIPTION_PATHS.notification, id]]), id);
  }
}

function asksFor(filter: JsonObject, { method = '', value }: Message): boolean {
  const list = LIST_CHANGED.exec(method)?.[1];
  if (list) return filter[`${list}ListChanged`] === true;
  return (
    asArray(filter.resourceSubscriptions).includes(dig(value, 'params', 'uri')) ||
    asArray(filter.taskIds).includes(dig(value, 'params', 'taskId'))
  );
}
