import { Badge, type BadgeColor } from '@grafana/ui';
import { createContext, useContext, type ReactElement, type ReactNode } from 'react';
import type { VendorInfo } from '../../schema/api';
import { useQuery } from './api';

const RETRY_MS = 3000;

const Vendors = createContext<VendorInfo[] | undefined>(undefined);

/** Loads what is known of each vendor, once for all pages. */
export function VendorsProvider({ children }: { children: ReactNode }): ReactElement {
  const { data } = useQuery<{ vendors: VendorInfo[] }>('vendors', {}, { retryMs: RETRY_MS });
  return <Vendors.Provider value={data?.vendors}>{children}</Vendors.Provider>;
}

/** Looks vendors up by id. A sender that has no adapter goes by its id. */
export function useVendors(): (id: string) => VendorInfo {
  const vendors = useContext(Vendors);
  return (id) => vendors?.find((vendor) => vendor.id === id) ?? { id, label: id, notExported: {} };
}

/** Not red or green, which say how something ended. */
const COLORS: BadgeColor[] = ['blue', 'purple', 'orange'];

export function VendorPill({
  vendor,
  version,
}: {
  vendor: string | VendorInfo;
  version?: string | null;
}): ReactElement {
  const vendorOf = useVendors();
  const { id, label } = typeof vendor === 'string' ? vendorOf(vendor) : vendor;
  const color = COLORS[[...id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLORS.length]!;
  return <Badge color={color} text={version ? `${label} ${version}` : label} />;
}
